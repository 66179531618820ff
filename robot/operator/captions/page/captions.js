// Pepper's tablet runs Chrome 44, so this is ES5.
(function () {
  "use strict";

  // natter repeats the screen every second.
  var SILENCE_MS = 4000;
  var SMALLEST_PERCENT = 50;
  var STATES = {
    armed: "Asleep", idle: "Listening", capture: "Hearing you…", think: "Thinking…", speak: "Speaking",
    lost: "No connection. Retrying…", full: "Too many screens are open", out: "Signed out. Ask for another link"
  };

  var log = document.getElementById("lines");
  var source, watchdog, shown;
  var elements = {};
  var silenceMeans = "lost";

  function copy(selector) {
    return document.querySelector("[hidden] > " + selector).cloneNode(true);
  }

  function add(line) {
    var element = copy(line.who === "robot" ? ".robot" : ".person");
    var words = element.querySelector(".words");
    words.textContent = line.text;
    // Chinese and Japanese draw the same character differently.
    words.lang = line.language || "";
    if (line.language) document.body.className = /^en\b/.test(line.language) ? "" : "not-english";
    return log.appendChild(element);
  }

  // A line that is taller than the screen is made smaller, so that its start is in view too.
  function showNewest() {
    var newest = log.lastChild;
    for (var percent = 100; newest && percent >= SMALLEST_PERCENT; percent -= 10) {
      newest.style.fontSize = percent + "%";
      if (newest.offsetHeight <= log.clientHeight) break;
    }
    log.scrollTop = log.scrollHeight;
  }

  // Lines that stay are left alone, so that a screen reader reads only what is new.
  function showLines(lines) {
    var kept = {};
    lines.forEach(function (line) {
      // Numbers start again when natter does.
      var key = line.number + " " + line.text;
      var element = kept[key] = elements[key] || add(line);
      if (line.cut && !element.querySelector(".cut")) element.querySelector(".words").appendChild(copy(".cut"));
    });
    Object.keys(elements).forEach(function (key) {
      if (!kept[key]) log.removeChild(elements[key]);
    });
    elements = kept;
    showNewest();
  }

  function show(json) {
    if (json === shown) return;
    shown = json;
    var screen = JSON.parse(json);
    var troubled = screen.state === "lost" || screen.state === "full" || screen.state === "out";
    document.body.setAttribute("data-state", screen.state);
    document.getElementById("state").textContent = STATES[screen.state];
    document.getElementById("alert").textContent = troubled ? STATES[screen.state] : "";
    showLines(screen.lines || []);
  }

  // The conversation may end unseen, so a lost connection wipes the screen.
  function awaitNews() {
    clearTimeout(watchdog);
    watchdog = setTimeout(function () {
      show('{"state":"' + silenceMeans + '"}');
      source.close();
      connect();
    }, SILENCE_MS);
  }

  // An EventSource does not tell why it was refused.
  function askWhy() {
    var request = new XMLHttpRequest();
    request.onloadend = function () {
      silenceMeans = request.status === 401 ? "out" : "lost";
    };
    request.open("GET", "./");
    request.timeout = SILENCE_MS;
    request.send();
  }

  function connect() {
    source = new EventSource("events");
    source.onmessage = function (message) {
      silenceMeans = "lost";
      awaitNews();
      show(message.data);
    };
    source.onerror = function () {
      if (source.readyState === EventSource.CLOSED) askWhy();
    };
    awaitNews();
  }

  window.addEventListener("resize", showNewest);
  connect();
}());
