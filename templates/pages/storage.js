// What the browser keeps between visits. Each field is stored by itself, so one tab never overwrites another's answers.
const $ = (selector, root = document) => root.querySelector(selector);
const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];
const DATA = JSON.parse($("#data").textContent);
const PREFIX = "handfit ";
// Storage can be switched off, or full. What it refuses lasts only as long as the page.
const unkept = new Map();

// The text that is kept under a name, or null.
function recall(name) {
  if (unkept.has(name)) return unkept.get(name);
  try {
    return localStorage.getItem(PREFIX + name);
  } catch (error) {
    return null;
  }
}

function keep(name, text) {
  try {
    localStorage.setItem(PREFIX + name, text);
    unkept.delete(name);
  } catch (error) {
    unkept.set(name, text);
  }
  $("#not-kept").hidden = unkept.size === 0;
}

keep("trial", "");
$("#framed").hidden = window.top === window.self;
