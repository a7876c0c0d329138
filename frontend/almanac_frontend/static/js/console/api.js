// The organiser's calls. The key stays in this tab, and is sent only as a header.

import { refusal, Trouble } from "../net/api.js";

const KEY = "almanac.v1.organiser";
const POLL_MS = 600;

export const currentKey = () => sessionStorage.getItem(KEY);
export const useKey = (key) =>
  key ? sessionStorage.setItem(KEY, key) : sessionStorage.removeItem(KEY);

/** A server's words, with the console's controls in place of a command's options. */
export const forConsole = (text) =>
  text.replace(/with --column "\w+=COLUMN"/g, "among the columns").replace(/[^.]* --force\./, "");

async function send(method, path, body) {
  const headers = { Authorization: `Bearer ${encodeURI(currentKey())}` };
  const isJson = body && !(body instanceof FormData);
  if (isJson) headers["Content-Type"] = "application/json";
  const request = { method, headers, body: isJson ? JSON.stringify(body) : body };
  const response = await fetch(`/api/${path}`, request).catch(() => {
    throw new Trouble("unreachable", "The Almanac cannot be reached.");
  });
  if (!response.ok) throw await refusal(response, forConsole);
  return response;
}

export async function call(method, path, body) {
  const response = await send(method, path, body);
  return response.status === 204 ? null : response.json();
}

export const get = (path) => call("GET", path);
export const file = async (path) => (await send("GET", path)).blob();

/** Begins a build or a restore, reports its progress, and resolves to its summary. */
export async function runTask(method, path, body, report) {
  let task = await call(method, `organiser/${path}`, body);
  while (task.state === "running") {
    if (task.progress) report(task.progress);
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    task = await get(`organiser/tasks/${task.id}`);
  }
  if (task.error) throw new Trouble(task.error.code, forConsole(task.error.message));
  return forConsole(task.summary);
}
