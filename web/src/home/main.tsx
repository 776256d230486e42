import type { ComponentChildren } from "preact";
import { Patterns, Picture } from "../catabot/art/drawing";
import { bot, mascot, plug, socket } from "../catabot/art/samples";
import { Door, Slime } from "../catabot/art/scenery";
import { Icon } from "../shared/icons";
import { mount, Shell } from "../shared/shell";
import { Minefield, Story } from "./pictures";
import "./home.css";

interface Props {
  name: string;
  address: string;
  action: string;
  picture: ComponentChildren;
  children: ComponentChildren;
}

function Game({ name, address, action, picture, children }: Props) {
  return (
    <section class="card game">
      <div class="picture">{picture}</div>
      <h2>{name}</h2>
      <p>{children}</p>
      <a class="button" href={address}>
        {action}
        <Icon name="next" />
      </a>
    </section>
  );
}

mount(
  <Shell wide>
    <Patterns />
    <div class="hero bricks">
      <h1>Games in which a play is a proof</h1>
      <p>
        Help the catabots escape, and you will have proved a theorem. No logic needed, and no
        sign-up.
      </p>
      <a class="button go" href="/catabot">
        <Icon name="play" />
        Play
      </a>
      <div class="parade">
        <Slime />
        <Picture of={bot(plug(3), socket(2), plug(1))} />
        <Picture of={bot(socket(1), plug(0))} />
        <Picture of={bot()} class="free" />
        <Door open />
      </div>
    </div>
    <div class="choices">
      <div class="columns">
        <Game
          name="Catabots"
          address="/catabot"
          action="Rescue catabots"
          picture={<Picture of={mascot("first-order")} />}
        >
          Three puzzle games, a new room every day, and real problems that the crowd solves piece by
          piece.
        </Game>
        <Game name="Sweeper" address="/sweeper" action="Clear a board" picture={<Minefield />}>
          Minesweeper in which you never have to guess. Choose how hard the reasoning gets, and have
          any step explained.
        </Game>
        <Game name="Studio" address="/studio" action="Design a game" picture={<Story />}>
          Write a game or a story as rules. Play it, see why things happened, and prove that a bug
          cannot occur.
        </Game>
      </div>
      <section class="card row spread">
        <div>
          <h2>For researchers and teachers</h2>
          <p>
            Give the crowd a problem and get a checked proof back, or hold a contest for your class.
          </p>
        </div>
        <a class="button" href="/owner">
          Problems and contests
          <Icon name="next" />
        </a>
      </section>
      <p class="row">
        <a href="/openapi.json">API description</a>
        <a href="/assets/licences.txt">Licences</a>
      </p>
    </div>
  </Shell>,
);
