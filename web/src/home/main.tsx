import { mount, Shell } from "../shared/shell";

mount(
  <Shell>
    <h1>Games in which a play is a proof</h1>
  </Shell>,
);
