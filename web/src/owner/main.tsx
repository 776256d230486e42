import { type ApiError, Client } from "../shared/api";
import { useLoad, useRoute, useStored, useWindowEvent } from "../shared/hooks";
import { mount, Shell } from "../shared/shell";
import { remember } from "../shared/storage";
import { Await } from "../shared/widgets";
import { ContestPage } from "./contest";
import { Contests } from "./contests";
import { Form } from "./parts";
import { Players } from "./players";
import { ProblemPage } from "./problem";
import { Problems } from "./problems";
import { Report } from "./report";
import { type Role, staff, TOKEN_KEY } from "./staff";
import "./owner.css";

const SECTIONS = {
  problems: "Problems",
  contests: "Contests",
  report: "Open play",
  players: "Players",
};
const WRONG = "That is neither the owner’s token nor a teacher’s.";

/** Takes a token out of a teacher's link, so that it does not stay in the address bar. */
function tokenInLink(): string | undefined {
  const token = location.hash.match(/^#\/token\/([\w-]+)$/)?.[1];
  if (token) history.replaceState(null, "", location.pathname);
  return token;
}

/** The role that a client's token gives, or null if it gives none here. */
async function roleOf(client: Client): Promise<Role | null> {
  try {
    const found = await client.get("/api/role");
    return found.role === "player" ? null : found;
  } catch (error) {
    if ((error as ApiError).status === 401) return null;
    throw error;
  }
}

function SignIn({ refused, onToken }: { refused: boolean; onToken: (token: string) => void }) {
  async function submit(fields: FormData) {
    const token = `${fields.get("token")}`.trim();
    if (!/^[ -~]+$/.test(token) || !(await roleOf(new Client(() => token)))) throw new Error(WRONG);
    onToken(token);
  }
  return (
    <div class="card stack sign-in">
      <h1>Problems and contests</h1>
      {refused && <p class="notice">The token that this browser had no longer works.</p>}
      <p class="muted">
        The server shows the owner’s token when it first starts, unless{" "}
        <code>PLAYPROOF_ADMIN_TOKEN</code> sets it. A teacher gets a link from the owner.
      </p>
      <Form button="Sign in" submit={submit}>
        <label class="field">
          Token
          <input name="token" type="password" required autocomplete="current-password" />
        </label>
      </Form>
    </div>
  );
}

function Desk({ role }: { role: Role }) {
  const [first = "problems", id] = useRoute();
  const problem = first === "problems" && id && <ProblemPage key={id} id={Number(id)} />;
  if (role.contest !== null) return problem || <ContestPage id={role.contest} owner={false} />;
  const section = Object.hasOwn(SECTIONS, first) ? (first as keyof typeof SECTIONS) : "problems";
  const contest = section === "contests" && id && <ContestPage key={id} id={Number(id)} owner />;
  const List = { problems: Problems, contests: Contests, report: Report, players: Players }[
    section
  ];
  return (
    <>
      <nav class="sections" aria-label="Owner">
        {Object.entries(SECTIONS).map(([path, name]) => (
          <a key={path} href={`#/${path}`} aria-current={path === section ? "page" : undefined}>
            {name}
          </a>
        ))}
        <a href="/sweeper#/recipes">Daily sweeper recipes</a>
      </nav>
      {problem || contest || (
        <>
          <h1 class="unseen">{SECTIONS[section]}</h1>
          <List />
        </>
      )}
    </>
  );
}

function App() {
  const [token, setToken] = useStored<string | null>(TOKEN_KEY, null);
  useWindowEvent("hashchange", () => {
    const linked = tokenInLink();
    if (linked) setToken(linked);
  });
  const role = useLoad(async () => (token ? roleOf(staff) : null), [token]);
  const signOut = role.data && (
    <button type="button" class="quiet sign-out" onClick={() => setToken(null)}>
      Sign out
    </button>
  );
  return (
    <Shell corner={signOut}>
      <Await of={role}>
        {(found) =>
          found ? <Desk role={found} /> : <SignIn refused={token !== null} onToken={setToken} />
        }
      </Await>
    </Shell>
  );
}

const linked = tokenInLink();
if (linked) remember(TOKEN_KEY, linked);
mount(<App />);
