const BASE = "@BASE@";

/**
 * Where the twin of the page may be, if the request is one for Markdown.
 * @param {Request} request
 * @returns {URL[]}
 */
function twinsFor(request) {
  const { pathname, origin } = new URL(request.url);
  const accept = request.headers.get("accept") ?? "";
  const wanted = /text\/markdown(?![^,]*;\s*q=0(\.0*)?\s*([,;]|$))/i.test(accept);
  const reads = request.method === "GET" || request.method === "HEAD";
  if (!wanted || !reads || !`${pathname}/`.startsWith(BASE) || /\.(md|txt)$/.test(pathname)) return [];
  const stem = pathname.replace(/\/$/, "").replace(/\.html?$/, "");
  const paths = [`${stem}.md`, `${stem}/index.md`];
  if (pathname.endsWith("/")) paths.reverse();
  // Joined as text, so that a path which starts with two slashes names no other host.
  return paths.filter((path) => path.startsWith(BASE)).map((path) => new URL(origin + path));
}

/**
 * @param {Response} response
 * @returns {boolean}
 */
function isTwin(response) {
  return response.status === 200 && !response.headers.get("content-type")?.includes("html");
}
