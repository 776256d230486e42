import type { TargetedSubmitEvent } from "preact";

type Submission = TargetedSubmitEvent<HTMLFormElement>;

/** A form's `onSubmit` that keeps the browser from loading another page. */
export function submitting(handle: (event: Submission) => unknown) {
  return (event: Submission) => {
    event.preventDefault();
    handle(event);
  };
}
