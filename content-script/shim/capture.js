// Whether the page's requests and console messages are being kept.

export const capture = {
  isOn: true,
  /** Whether the page had begun to run before the logs did. */
  isLate: document.readyState !== "loading" || document.scripts.length > 0,
};
