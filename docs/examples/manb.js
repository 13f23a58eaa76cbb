// MANB in JavaScript, as a program that the conformance suite can drive:
//
//     python3 -m manb_ref verify -- node manb.js
//
// It reads one case on standard input and prints one answer. Codes count from 0.
"use strict";

const sum = (terms) => terms.reduce((a, b) => a + b, 0);

function lnAdd(x, y) {
  if (y > x) [x, y] = [y, x];
  return y === -Infinity ? x : x + Math.log1p(Math.exp(y - x));
}

function lnfactTable(m) {
  const lnfact = [0];
  for (let w = 1; w <= m; w++) lnfact[w] = lnfact[w - 1] + Math.log(w);
  return lnfact;
}

// Everything about one predictor, from its counts N_ijk[class j][value k].
function predictor(N_ijk, arcPrior, lnfact) {
  const r_T = N_ijk.length;
  const r_i = N_ijk[0].length;
  const N_ij = N_ijk.map(sum);
  const N_ik = N_ijk[0].map((_, k) => sum(N_ijk.map((row) => row[k])));
  const N_i = sum(N_ij);
  const lnfacts = (counts) => sum(counts.map((N) => lnfact[N]));

  const conditional_estimate = N_ijk.map((row, j) =>
    row.map((N) => (N + 1) / (N_ij[j] + r_i)));
  const marginal_estimate = N_ik.map((N) => (N + 1) / (N_i + r_i));

  let ln_eq6 = 0; // j counts classes; the appendix misprints its limit
  for (let j = 0; j < r_T; j++) {
    ln_eq6 += lnfact[r_i - 1] - lnfact[N_ij[j] + r_i - 1] + lnfacts(N_ijk[j]);
  }
  const ln_eq7 = lnfact[r_i - 1] - lnfact[N_i + r_i - 1] + lnfacts(N_ik);

  const arc = ln_eq6 + Math.log(arcPrior);
  const noArc = ln_eq7 + Math.log1p(-arcPrior);
  const ln_eq4 = arc - lnAdd(arc, noArc);
  const ln_eq5 = noArc - lnAdd(arc, noArc);

  const ln_eq3 = conditional_estimate.map((row) => row.map((p, k) =>
    lnAdd(ln_eq4 + Math.log(p), ln_eq5 + Math.log(marginal_estimate[k]))));

  return { counts: N_ijk, conditional_estimate, marginal_estimate,
           ln_eq6, ln_eq7, ln_eq4, ln_eq5, ln_eq3 };
}

function manb({ r_T, r, arc_priors, class_prior, rows, labels, queries }) {
  const lnfact = lnfactTable(rows.length + Math.max(...r));
  const predictors = r.map((r_i, i) => {
    const N_ijk = Array.from({ length: r_T }, () => Array(r_i).fill(0));
    rows.forEach((row, n) => N_ijk[labels[n]][row[i]]++);
    return predictor(N_ijk, arc_priors[i], lnfact);
  });

  // A missing value (null) drops its term.
  const ln_eq2 = queries.map((x) => class_prior.map((_, t) =>
    sum(x.map((k, i) => (k === null ? 0 : predictors[i].ln_eq3[t][k])))));

  const ln_eq1 = ln_eq2.map((row) => {
    const joint = row.map((value, t) => value + Math.log(class_prior[t]));
    const lnDenom = joint.reduce(lnAdd, -Infinity);
    return joint.map((value) => value - lnDenom);
  });

  // Only ln_eq1 is required. The rest lets a failure name the equation.
  const answer = { ln_eq1, ln_eq2 };
  for (const key in predictors[0]) answer[key] = predictors.map((one) => one[key]);
  return answer;
}

const tasks = {
  lnadd: ({ pairs }) => ({ ln_add: pairs.map(([x, y]) => lnAdd(x, y)) }),
  lnfact: ({ m }) => ({ lnfact: lnfactTable(m) }),
  manb,
};

// JSON has no -Infinity, so it travels as the string "-inf".
const read = (_, value) => (value === "-inf" ? -Infinity : value);
const write = (_, value) => (value === -Infinity ? "-inf" : value);

const { task, input } = JSON.parse(require("fs").readFileSync(0, "utf8"), read);
const answer = task in tasks ? tasks[task](input) : { unsupported: true };
console.log(JSON.stringify(answer, write));
