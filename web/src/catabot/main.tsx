import { useRoute } from "../shared/hooks";
import { mount, Shell } from "../shared/shell";
import { Patterns } from "./art/drawing";
import { CarryForm, JoinForm } from "./lobby/codes";
import { ContestPage } from "./lobby/contest";
import { MapPage } from "./lobby/map";
import { Profile } from "./lobby/profile";
import { LevelPage } from "./play/level";
import { kindAt } from "./worlds";
import "./lobby/lobby.css";

/** What a link with a code leads to. It asks first, as anyone may have sent the link. */
function Invitation({ to, code }: { to: "join" | "carry"; code?: string }) {
  return (
    <div class="lobby">
      <div class="card stack lone">
        <h1>{to === "join" ? "Join a contest" : "Bring your progress here"}</h1>
        {to === "join" ? <JoinForm code={code} /> : <CarryForm code={code} />}
      </div>
    </div>
  );
}

function screenAt([first, second, third]: string[]) {
  const kind = kindAt(first);
  if (kind && second)
    return <LevelPage wanted={{ source: "campaign", kind, level: Number(second) }} />;
  switch (first) {
    case "daily":
    case "crowd":
      return <LevelPage wanted={{ source: first }} />;
    case "play":
      return <LevelPage wanted={{ id: second ?? "0" }} />;
    case "contest":
      return third ? (
        <LevelPage wanted={{ source: first, contest: Number(second), level: Number(third) }} />
      ) : (
        <ContestPage id={Number(second)} />
      );
    case "join":
    case "carry":
      return <Invitation key={second} to={first} code={second} />;
    default:
      return <MapPage kind={kind ?? "propositional"} />;
  }
}

function App() {
  const route = useRoute();
  // The key closes the profile's dialog on the way to a level, where a phone hides the top bar.
  const profile = route[0] !== "carry" && <Profile key={route.join("/")} />;
  return (
    <Shell wide corner={profile}>
      <Patterns />
      {screenAt(route)}
    </Shell>
  );
}

mount(<App />);
