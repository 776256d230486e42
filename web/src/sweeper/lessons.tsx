/** A small lesson for each rule and each tier. */
import { useLayoutEffect } from "preact/hooks";
import { player } from "../shared/api";
import { useAction, useLoad } from "../shared/hooks";
import { Await, Failure } from "../shared/widgets";
import { RuleIcon, Shape } from "./glyphs";
import { Controls } from "./guide";
import { save, saved } from "./saved";
import { useSession } from "./session";
import { newBoard, show } from "./settings";
import { Table } from "./table";
import { TierMark } from "./tile";
import { type Catalogue, type Lesson, type Play, TIERS } from "./types";

const SIGNS: Record<string, string> = { mines: "mine", colours: "red" };

export function Lessons(props: { catalogue: Catalogue; name?: string; number?: string }) {
  const { catalogue } = props;
  const lesson = [...catalogue.lessons, ...catalogue.tier_lessons].find(
    ({ name }) => name === props.name,
  );
  const number = Number(props.number ?? 1);
  if (lesson?.tasks[number - 1]) return <Exercise {...{ catalogue, lesson, number }} />;
  return (
    <>
      <h1>Learn each rule in a minute</h1>
      <Cards lessons={catalogue.lessons} />
      <h2>Then each tier: a kind of reasoning, from the easiest</h2>
      <Cards lessons={catalogue.tier_lessons} />
    </>
  );
}

function Sign({ name }: { name: string }) {
  if (name in TIERS) return <TierMark tier={name} />;
  return SIGNS[name] ? <Shape of={SIGNS[name]} /> : <RuleIcon rule={name} />;
}

function Cards({ lessons }: { lessons: Lesson[] }) {
  return (
    <div class="columns">
      {lessons.map(({ name, title, rule }) => (
        <a class="card stack lesson" key={name} href={`#/learn/${name}`}>
          <h2 class="row">
            <Sign name={name} />
            {title}
            {name in TIERS && <small>{name}</small>}
            {saved("learnt").includes(name) && <span class="badge good">Done</span>}
          </h2>
          <p>{rule}</p>
        </a>
      ))}
    </div>
  );
}

interface Props {
  catalogue: Catalogue;
  lesson: Lesson;
  number: number;
}

function Exercise(props: Props) {
  const path = { name: props.lesson.name, number: props.number };
  const loaded = useLoad(
    () => player.post("/api/sweeper/lessons/{name}/{number}", { path }),
    [path],
  );
  return <Await of={loaded}>{(play) => <Game key={play.id} first={play} {...props} />}</Await>;
}

function Game({ first, catalogue, lesson, number }: Props & { first: Play }) {
  const session = useSession(first);
  const { run, busy, error } = useAction();
  const { name, title, rule, tasks } = lesson;
  const last = number === tasks.length;
  const { view } = session.play;

  useLayoutEffect(() => {
    if (last && view.outcome === "won") save("learnt", [...new Set([...saved("learnt"), name])]);
  }, [view.outcome]);

  function practise() {
    const rules = catalogue.rules.filter((each) => each === name);
    const tier = name in TIERS ? name : "basic";
    const colours = view.classic || name in TIERS ? null : view.palette.length;
    const size = colours ? 6 : 9;
    const mines = tier === "basic" ? 14 : 20;
    const settings = { width: size, height: size, colours, mines, rules, tier };
    run(() => newBoard(settings).then(show));
  }

  const won = last ? (
    <div class="row">
      <Failure error={error} />
      <button type="button" class="primary" disabled={busy} onClick={practise}>
        Play a whole board
      </button>
      <a class="button" href="#/learn">
        All lessons
      </a>
    </div>
  ) : (
    <a class="button primary" href={`#/learn/${name}/${number + 1}`}>
      Next
    </a>
  );
  const task = (
    <div class="card stack">
      <p class="reasoning">{rule}</p>
      <p>{tasks[number - 1]}</p>
    </div>
  );
  return (
    <Table session={session} title={`${title}, ${number} of ${tasks.length}`} task={task} won={won}>
      <div class="card stack guide">
        <Controls view={view} />
      </div>
    </Table>
  );
}
