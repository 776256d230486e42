import { anyone } from "../shared/api";
import { useLoad, useRoute } from "../shared/hooks";
import { mount, Shell } from "../shared/shell";
import { Await } from "../shared/widgets";
import { Analyser } from "./analyser";
import { Daily } from "./daily";
import { FreePlay } from "./free";
import { Lessons } from "./lessons";
import { ProofScreen } from "./proof";
import type { Catalogue } from "./types";
import { Week } from "./week";
import "./board.css";
import "./page.css";
import "./steps.css";

const SCREENS = { play: "Play", daily: "Daily", learn: "Lessons", analyse: "Analyser" };

function Screen({ route, catalogue }: { route: string[]; catalogue: Catalogue }) {
  const [screen, first, second] = route;
  switch (screen) {
    case "daily":
      return <Daily catalogue={catalogue} playing={first === "play"} />;
    case "learn":
      return <Lessons catalogue={catalogue} name={first} number={second} />;
    case "analyse":
      return <Analyser key={second} catalogue={catalogue} game={second} />;
    case "recipes":
      return <Week catalogue={catalogue} />;
    case "proof":
      return <ProofScreen id={first ?? ""} />;
    case "code":
      return <FreePlay catalogue={catalogue} code={first} />;
    default:
      return <FreePlay catalogue={catalogue} id={first} />;
  }
}

function Page() {
  const route = useRoute();
  const catalogue = useLoad(() => anyone.get("/api/sweeper"), []);
  const current = !route[0] || route[0] === "code" ? "play" : route[0];
  return (
    <Shell wide>
      <div class="sweeper stack">
        <nav class="screens" aria-label="Sweeper">
          {Object.entries(SCREENS).map(([screen, name]) => (
            <a key={screen} href={`#/${screen}`} aria-current={screen === current && "page"}>
              {name}
            </a>
          ))}
        </nav>
        <Await of={catalogue}>{(data) => <Screen route={route} catalogue={data} />}</Await>
      </div>
    </Shell>
  );
}

mount(<Page />);
