// Pauses, and a limit on how much is done at once.
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// The pause is partly random, so that a class's browsers do not all come back together.
export function backOff(attempt) {
  const pause = Math.min(300 * 2 ** attempt, 15000);
  return sleep(pause * (0.5 + Math.random()));
}

// Gives a function that runs at most so many pieces of work at once.
export function limiter(limit) {
  const waiting = [];
  let unfinished = 0;
  return async (work) => {
    unfinished++;
    if (unfinished > limit) await new Promise((resolve) => waiting.push(resolve));
    try {
      return await work();
    } finally {
      unfinished--;
      const startNext = waiting.shift();
      if (startNext) startNext();
    }
  };
}
