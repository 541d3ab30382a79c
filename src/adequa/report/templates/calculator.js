// Carries out the steps that adequa stored. A value that is undefined or infinite is NaN.
(() => {
  "use strict";
  const form = document.getElementById("calculator");
  const { steps, matrices } = JSON.parse(document.getElementById("calculator-data").textContent);
  const fields = [...form.querySelectorAll("input, select")];

  const same = (a, b) => Math.abs(a - b) <= 1e-13 * Math.abs(b);
  const condition = (test) => (a, b) => (isNaN(a) || isNaN(b) ? NaN : Number(test(a, b)));
  const not = (a) => (isNaN(a) ? NaN : Number(a === 0));
  const and = (a, b) => (a === 0 || b === 0 ? 0 : isNaN(a + b) ? NaN : 1);
  const operations = {
    "+": (a, b) => (b === undefined ? a : a + b),
    "-": (a, b) => (b === undefined ? -a : a - b),
    "*": (a, b) => a * b,
    "/": (a, b) => a / b,
    "^": Math.pow,
    "==": condition(same),
    "!=": condition((a, b) => !same(a, b)),
    "<": condition((a, b) => a < b && !same(a, b)),
    ">": condition((a, b) => a > b && !same(a, b)),
    "<=": condition((a, b) => a < b || same(a, b)),
    ">=": condition((a, b) => a > b || same(a, b)),
    not,
    and,
    or: (a, b) => not(and(not(a), not(b))),
    log: Math.log,
    log10: Math.log10,
    exp: Math.exp,
    sqrt: Math.sqrt,
    abs: Math.abs,
    larger: (a, b) => (isNaN(a) ? b : isNaN(b) ? a : Math.max(a, b)),
    otherwise: (a, b) => (isNaN(a) ? b : a),
    t: criticalT,
  };

  // Stirling's series, after the argument is raised to where that is exact.
  function logGamma(x) {
    if (x < 15) return logGamma(x + 1) - Math.log(x);
    const series = (1 / 12 - (1 / 360 - 1 / (1260 * x * x)) / (x * x)) / x;
    return (x - 0.5) * Math.log(x) - x + 0.5 * Math.log(2 * Math.PI) + series;
  }

  // The regularised incomplete beta function by its hypergeometric series. y is 1 - x, to full precision.
  function beta(x, y, a, b) {
    if (x > 0.5 && a * y < 20) return 1 - beta(y, x, b, a);
    let term = 1, sum = 1;
    for (let n = 0; term > 1e-16 * sum && n < 1e6; n++) sum += term *= (x * (a + b + n)) / (a + 1 + n);
    const scale = a * Math.log(x) + b * Math.log(y) + logGamma(a + b) - logGamma(a + 1) - logGamma(b);
    return Math.exp(scale) * sum;
  }

  // The value of Student's t beyond which lies the share `tail`, by halving an interval of log t.
  function criticalT(tail, df) {
    let [low, high] = [-10, 200];
    for (let count = 0; count < 56 && df > 0; count++) {
      const middle = (low + high) / 2, square = Math.exp(2 * middle);
      if (beta(df / (df + square), square / (df + square), df / 2, 0.5) / 2 > tail) low = middle;
      else high = middle;
    }
    return df > 0 ? Math.exp(low) : NaN;
  }

  function carryOut(inputs) {
    const values = [...inputs];
    const dot = (one, other) => one.reduce((sum, own, index) => sum + own * other[index], 0);
    function value(node) {
      if (!Array.isArray(node)) return node;
      const [operation, ...operands] = node;
      if (operation === "step") return values[operands[0]];
      if (operation !== "product") return operations[operation](...operands.map(value));
      const run = values.slice(operands[0], operands[1] + 1);
      return dot(...operands.slice(2).map((own) => matrices[own].map((row) => dot(row, run))));
    }
    for (const step of steps) {
      const found = value(step);
      values.push(isFinite(found) ? found : NaN);
    }
    return values;
  }

  // A comma is a decimal mark, but 1,200 could as well be twelve hundred.
  function typed(text) {
    const plain = text.trim().replace("−", "-");
    const isNumber = /^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i.test(plain) && !/^[-+]?[1-9]\d{0,2},\d{3}$/.test(plain);
    return isNumber ? Number(plain.replace(",", ".")) : NaN;
  }

  function show(element, value, text) {
    element.dataset.exact = value;
    element.textContent = isNaN(value) ? "none" : text.replace("-", "−");
  }

  function update() {
    const inputs = fields.map((field) => typed(field.value));
    const values = carryOut(inputs), isRead = inputs.every(isFinite);
    fields.forEach((field, index) => field.setAttribute("aria-invalid", !isFinite(inputs[index])));
    document.getElementById("calculator-unread").hidden = isRead;
    for (const answer of form.querySelectorAll(".answer")) answer.hidden = !isRead;
    for (const share of form.querySelectorAll("[data-share]")) {
      const value = values[share.dataset.share];
      show(share, value, String(Number(value.toFixed(3))));
    }
    for (const answer of form.querySelectorAll("[data-steps]")) {
      const [value, low, high, beyond] = answer.dataset.steps.split(" ").map((step) => values[step]);
      for (const [name, own] of Object.entries({ value, low, high })) {
        show(answer.querySelector(`.${name}`), own, Math.abs(own) < 1e4 ? own.toPrecision(4) : own.toFixed(0));
      }
      answer.querySelector(".interval").hidden = isNaN(low) && isNaN(high);
      answer.querySelector(".beyond").hidden = !(beyond > 0);
    }
  }

  // It belongs at the end of the section on choosing a mix, where there is one.
  let last = document.getElementById("choosing");
  while (last && last.nextElementSibling && last.nextElementSibling.tagName !== "H2") last = last.nextElementSibling;
  if (last && last !== form) last.after(form);
  form.addEventListener("input", update);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.hidden = false;
  update();
})();
