import { Icon } from "../shared/icons";
import { plural } from "../shared/widgets";
import type { Diagnostic } from "./api";
import type { Place } from "./places";
import { Words } from "./words";

export function Problems(props: { diagnostics: Diagnostic[]; onShow: (place: Place) => void }) {
  const { diagnostics, onShow } = props;
  const errors = diagnostics.filter(({ severity }) => severity === "error").length;
  const warnings = diagnostics.length - errors;
  return (
    <section class="problems" aria-label="Problems">
      <p role="status" class={errors ? "bad" : "good"}>
        <Icon name={errors ? "close" : "check"} />
        {errors ? plural(errors, "error") : "No errors"}
        {warnings > 0 && `, ${plural(warnings, "warning")}`}
      </p>
      {diagnostics.length > 0 && (
        <ul>
          {diagnostics.map(({ severity, message, hint, line, column }, index) => (
            <li key={index}>
              <button type="button" class="bare" onClick={() => onShow({ line, column })}>
                <b class={severity}>
                  {severity} {line}:{column}
                </b>{" "}
                <Words text={hint ? `${message}; ${hint}` : message} />
              </button>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
