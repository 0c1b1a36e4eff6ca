// The server runs this in its own engine, so that no page needs a script to show a formula.
import katex from "katex";

const OPTIONS = { strict: false, trust: false, maxSize: 20, maxExpand: 5000 };

/** Turn a list of [LaTeX, whether it is displayed] into one of [HTML, why there is none]. */
globalThis.typesetAll = (formulas) =>
  formulas.map(([latex, displayMode]) => {
    try {
      return [katex.renderToString(latex, { ...OPTIONS, displayMode }), ""];
    } catch (error) {
      return ["", error.rawMessage ?? "It is too tangled"];
    }
  });
