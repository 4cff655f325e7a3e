/** Functions to run in order. One that is added or removed while they run takes effect the next time. */
export class Hooks {
  all: readonly { run: () => void }[] = [];

  /** Returns a function that removes it. */
  add(run: () => void): () => void {
    const hook = { run };
    this.all = [...this.all, hook];
    return (): void => {
      this.all = this.all.filter((other) => other !== hook);
    };
  }

  run(): void {
    for (let index = 0, { all } = this; index < all.length; index++) all[index].run();
  }
}
