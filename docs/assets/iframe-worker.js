// Two repairs to the theme's search. Under this file name, its `offline` plugin does not
// fetch a script of its own from the network.
Worker = class extends Worker {
  // For a site opened from its folder, a browser starts no worker from a file.
  constructor(url) {
    const local = location.protocol === "file:";
    super(local ? URL.createObjectURL(new Blob([SEARCH_WORKER])) : url);
  }

  // In a query a dash would mean "not", so that --ridge could not be looked up.
  postMessage({ type, data }) {
    const query = typeof data === "string";
    super.postMessage({ type, data: query ? data.replaceAll("-", " ").trim() : data });
  }
};
