// Repairs to the theme's search. Under this file name, its `offline` plugin does not
// fetch a script of its own from the network.
Worker = class extends Worker {
  // For a site opened from its folder, a browser starts no worker from a file.
  constructor(url) {
    const local = location.protocol === "file:";
    super(local ? URL.createObjectURL(new Blob([SEARCH_WORKER])) : url);
  }

  postMessage({ type, data }) {
    if (typeof data === "string") {
      data = data
        .replace(/(?<!\S)--\w[\w-]*/g, flag => `option${flag.slice(1).replaceAll("-", "_")}^10 ${flag}`) // its tag
        .replace(/\b(eq)\.?(?=\d)/gi, "$1 ") // Eq.6 is Eq. 6
        .replaceAll("-", " ") // a dash would mean "not", as in --ridge
        .replace(/(\d)['’]/g, "$1′") // Eq. 6' is Eq. 6′
        .replace(/(^| )(\w|eq)\.?(?= |$)/gi, "$1$2^10") // whole words, as in "p value"
        .trim();
    }
    super.postMessage({ type, data });
  }
};
