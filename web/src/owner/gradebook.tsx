/** A contest by student and exercise, with each student's proofs. */

import { useState } from "preact/hooks";
import { saveFile } from "../shared/api";
import { useLoad } from "../shared/hooks";
import { Icon } from "../shared/icons";
import type { Schemas } from "../shared/schema";
import { moment } from "../shared/time";
import { Await, Dialog, Figures, plural, Scroll } from "../shared/widgets";
import { Action, Download, Section } from "./parts";
import { staff, WATCH } from "./staff";

type Exercise = Schemas["GradedExercise"];
type Student = Schemas["GradedStudent"];
type Grade = Schemas["Grade"];

/** A large problem is split into thousands of levels, which only the CSV files can hold. */
const MOST_COLUMNS = 200;

interface Cell {
  student: Student;
  exercise: Exercise;
  grade: Grade;
}

function StudentProof({ contest, cell }: { contest: number; cell: Cell }) {
  const { student, exercise, grade } = cell;
  const request = { path: { id: contest }, query: { play: grade.play ?? 0 } };
  const loaded = useLoad(() => staff.get("/api/contests/{id}/proof", request), [request]);
  const save = (ending: string, content: string, label: string) => (
    <button
      type="button"
      onClick={() => saveFile(`${student.name} ${exercise.number}.${ending}`, content)}
    >
      <Icon name="download" />
      {label}
    </button>
  );
  return (
    <>
      {exercise.statement && <p class="formula">{exercise.statement}</p>}
      <Figures
        items={[
          ["Steps in the proof", grade.length],
          ["Steps played", grade.steps],
          ["Par", exercise.par ?? "–"],
          ["Plays", grade.plays],
        ]}
      />
      <p class="muted">
        Won on {moment(grade.won ?? 0)}
        {grade.hinted && ", after a hint had given a move away"}.
      </p>
      <Await of={loaded}>
        {({ text, latex, certificate }) => (
          <>
            <Scroll label="The student’s proof">
              <pre>{text}</pre>
            </Scroll>
            <div class="row">
              {save("tex", latex, "LaTeX")}
              {certificate && save("proof.json", certificate, "Certificate")}
            </div>
          </>
        )}
      </Await>
    </>
  );
}

function LostKey({ contest, student }: { contest: number; student: Student }) {
  const [code, setCode] = useState<string>();
  async function make() {
    const request = { path: { id: contest }, body: { student: student.id } };
    setCode((await staff.post("/api/contests/{id}/transfers", request)).code);
  }
  return (
    <>
      <p>
        If this student has signed out and lost their key, give them a code. They enter it where the
        key would go. It works once, within 15 minutes.
      </p>
      {code ? (
        <output class="code" aria-label="Sign-in code">
          {code}
        </output>
      ) : (
        <div class="row">
          <Action act={make}>Make a code</Action>
        </div>
      )}
    </>
  );
}

function Mark({ cell, onOpen }: { cell: Cell; onOpen: () => void }) {
  const { student, exercise, grade } = cell;
  if (grade.play === null) return <span class="muted">{grade.plays ? "begun" : "–"}</span>;
  const earned = plural(grade.stars, "star") + (grade.hinted ? ", with hints" : "");
  return (
    <button
      type="button"
      class="mark"
      aria-label={`${student.name}, ${exercise.name}: ${earned}. See the proof`}
      onClick={onOpen}
    >
      {"★".repeat(grade.stars)}
      {grade.hinted && <Icon name="hint" />}
    </button>
  );
}

export function Gradebook({ id, levels }: { id: number; levels: number }) {
  const path = { id };
  const loaded = useLoad(
    () => staff.get("/api/contests/{id}/gradebook", { path }),
    [path, levels],
    () => WATCH,
  );
  const [shown, setShown] = useState<Cell>();
  const [lost, setLost] = useState<Student>();
  const table = (format: "csv" | "stars") => () =>
    staff.file("get", "/api/contests/{id}/gradebook", { path, query: { format } });
  const files = (
    <>
      <Download load={table("stars")} file="stars.csv" label="Stars, CSV" />
      <Download load={table("csv")} file="gradebook.csv" label="With proofs, CSV" />
    </>
  );
  const row = (student: Student, exercises: Exercise[]) => (
    <tr key={student.id}>
      <th scope="row">
        <button type="button" class="quiet" onClick={() => setLost(student)}>
          <bdi>{student.name}</bdi>
        </button>
      </th>
      <td class="number">{student.solved}</td>
      <td class="number">{student.stars}</td>
      {exercises.map((exercise, place) => {
        const grade = student.grades[place];
        const cell = grade && { student, exercise, grade };
        return (
          <td key={exercise.number}>
            {cell && <Mark cell={cell} onOpen={() => setShown(cell)} />}
          </td>
        );
      })}
    </tr>
  );
  return (
    <Section title="Gradebook" aside={files}>
      <Await of={loaded}>
        {({ exercises: all, students }) => {
          if (!students.length) return <p class="muted">Nobody has joined yet.</p>;
          const exercises = all.slice(0, MOST_COLUMNS);
          return (
            <>
              <Scroll label="Marks">
                <table class="gradebook">
                  <thead>
                    <tr>
                      <th>Student</th>
                      <th class="number">Solved</th>
                      <th class="number">Stars</th>
                      {exercises.map(({ number, name, statement }) => (
                        <th key={number} title={statement || name}>
                          {statement ? name : `Level ${number}`}
                        </th>
                      ))}
                    </tr>
                  </thead>
                  <tbody>{students.map((student) => row(student, exercises))}</tbody>
                </table>
              </Scroll>
              <p class="muted">
                Choose a mark to read the proof, or a name to let a student back in.
                {all.length > MOST_COLUMNS && ` The files have all ${all.length} levels.`}
              </p>
            </>
          );
        }}
      </Await>
      {shown && (
        <Dialog
          title={`${shown.student.name}: ${shown.exercise.name}`}
          class="large"
          onClose={() => setShown(undefined)}
        >
          <StudentProof contest={id} cell={shown} />
        </Dialog>
      )}
      {lost && (
        <Dialog title={lost.name} onClose={() => setLost(undefined)}>
          <LostKey contest={id} student={lost} />
        </Dialog>
      )}
    </Section>
  );
}
