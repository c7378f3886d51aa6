// What the binding's two parts agree on: this folder's JavaScript, and the object from scripts/build/c-api-object.ts.

/** The answer of a call that has started, and must now wait. No status, handle or pointer has this value. */
export const PENDING = 1;

/** The import that starts a call which may wait. */
export const startName = (name: string): string => `cleat_start_${name}`;

/** The C library's calls that yielding.ts stands in for, with their parameters. */
export const YIELDING_CALLS = {
  nanosleep: "ii",
  sched_yield: "",
  pthread_join: "ii",
  pthread_cond_wait: "ii",
  pthread_cond_timedwait: "iii",
};
