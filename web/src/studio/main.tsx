import { useLayoutEffect, useState } from "preact/hooks";
import { owner } from "../shared/api";
import { useLoad } from "../shared/hooks";
import type { Schemas } from "../shared/schema";
import { mount, Shell } from "../shared/shell";
import { Await } from "../shared/widgets";
import { type Draft, draftOf, lastOpened, noteOpened, STARTER } from "./drafts";
import { type Arrival, Workbench } from "./workbench";
import "./studio.css";
import "./editor.css";
import "./play.css";

const FIRST_EXAMPLE = "dinner.cep";

type Welcome = Schemas["Welcome"];

function Studio({ allowed, examples, onSignIn }: Welcome & { onSignIn: () => void }) {
  const [open, setOpen] = useState<{ draft: Draft; arrival?: Arrival; count: number }>(() => {
    const example = examples.find(({ name }) => name === FIRST_EXAMPLE);
    return { draft: lastOpened() ?? draftOf(FIRST_EXAMPLE, example?.source ?? STARTER), count: 0 };
  });
  useLayoutEffect(() => noteOpened(open.draft.id), [open]);
  return (
    <Workbench
      key={open.count}
      opened={open.draft}
      arrival={open.arrival}
      examples={examples}
      allowed={allowed}
      onSignIn={onSignIn}
      onOpen={(draft, arrival) => setOpen({ draft, arrival, count: open.count + 1 })}
    />
  );
}

function Page() {
  const welcome = useLoad(() => owner.get("/api/studio"), []);
  return (
    <Shell wide>
      <Await of={welcome}>{(data) => <Studio {...data} onSignIn={welcome.reload} />}</Await>
    </Shell>
  );
}

mount(<Page />);
