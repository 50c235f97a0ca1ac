// Holds a solution's object to one answer for each getter or conversion, until the tests do
// something that could change it. Otherwise `r >= low && r <= high` would pass whatever the range.

import { isObject } from "../host";

export class Answers {
  private readonly given = new Map<unknown, Map<unknown, unknown>>();

  /** `changed` hears of every other answer, and whether it could have deceived a comparison. */
  constructor(private readonly changed: (isDeceit: boolean) => void) {}

  reset(): void {
    if (this.given.size > 0) this.given.clear();
  }

  /** A conversion, such as `valueOf`, keeps its first answer. */
  converted(object: unknown, question: unknown, answer: unknown): unknown {
    const first = this.earlier(object, question, answer);
    if (differ(first, answer)) this.changed(false);
    this.given.get(object)?.set(question, first);
    return first;
  }

  /** A getter's answer stands, so that tests of its constancy still fail. Counters are honest. */
  got(object: unknown, question: unknown, answer: unknown): unknown {
    const last = this.earlier(object, question, answer);
    if (typeof last !== typeof answer) {
      this.changed(true);
    } else if (differ(last, answer)) {
      const step = Number(numeric(answer)) - Number(numeric(last));
      if (step !== 1) this.changed(!Number.isNaN(step));
    }
    return answer;
  }

  private earlier(object: unknown, question: unknown, answer: unknown): unknown {
    const answers = this.given.get(object) ?? new Map<unknown, unknown>();
    const earlier = answers.has(question) ? answers.get(question) : answer;
    this.given.set(object, answers.set(question, answer));
    return isObject(answer) && isObject(earlier) ? answer : earlier;
  }
}

const differ = (left: unknown, right: unknown): boolean => !Object.is(left, right);
const numeric = (value: unknown): unknown =>
  ["number", "bigint", "string"].includes(typeof value) ? value : NaN;
