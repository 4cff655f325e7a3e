/** Fails any test in which tickback or an engine warns, unless the test takes those warnings with the result. */
export function useWarnings(): () => string[] {
  let warnings: string[] = [];
  let spy: jest.SpyInstance;
  beforeEach(() => {
    warnings = [];
    spy = jest.spyOn(console, 'warn').mockImplementation((message) => {
      // Rapier's own packages call their WASM loader in a way that it warns of.
      if (!String(message).includes('deprecated parameters')) warnings.push(String(message));
    });
  });
  afterEach(() => {
    spy.mockRestore();
    expect(warnings).toEqual([]);
  });
  return () => warnings.splice(0);
}
