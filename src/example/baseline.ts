/** The sync that the example starts from: two weeks earlier, with two overlays that it remembers. */
export const EXAMPLE_BASELINE = { ref: "baseline", overlays: [4590, 4668] };
