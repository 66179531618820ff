"""Prints how often each model hears its word, and how often it wakes for other speech."""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from bench import table

from . import listeners
from .rooms import CONDITIONS, FANS, RATE, ROOM, Rooms, Sound

LEAST_HEARD, MOST_FALSE_AN_HOUR, LEAST_HOURS = 0.9, 1, 2


def minutes(rooms: Rooms, paths: list[Path]) -> Iterator[Sound]:
    """Joins recordings into stretches of over a minute, each of which gets a room and a level."""
    held: list[Sound] = []
    for path in paths:
        held.append(rooms.read(path))
        if sum(map(len, held)) > 60 * RATE:
            yield np.concatenate(held)
            held = []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("natter", type=Path)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", type=Path, default=Path(sys.prefix, "models/alexa.json"))
    parser.add_argument("--word", default="alexa", help="the folder of recordings of its word")
    parser.add_argument("--cutoff", type=float, help="in place of the manifest's")
    parser.add_argument("--tuning", action="store_true", help="use the third that is set aside")
    parser.add_argument("--heard-only", action="store_true", help="skip the hours of other speech")
    options = parser.parse_args()
    folder = options.data / "audio" / options.word
    for needed in (options.corpus, folder):
        if not needed.exists():
            print(f"SKIPPED: there is nothing at {needed}. See docs/inside/wake.md.")
            return

    def share(paths: list[Path]) -> list[Path]:
        return [path for i, path in enumerate(sorted(paths)) if (i % 3 == 0) == options.tuning]

    rooms = Rooms(options.corpus)
    said = [sound for sound in map(rooms.read, share(list(folder.iterdir()))) if len(sound)]
    others = [
        path
        for path in options.data.rglob("*")
        if path.suffix.lower() == ".wav" and path.parent not in (folder, folder.parent)
    ]
    rows, missed = [], False
    with tempfile.TemporaryDirectory() as scratch:
        scene, model = Path(scratch, "scene.wav"), Path(scratch, "model.json")
        manifest = json.loads(options.model.read_bytes())
        manifest["model"] = str(options.model.resolve().parent / manifest["model"])
        cutoff = options.cutoff or manifest["micro"]["probability_cutoff"]
        manifest["micro"]["probability_cutoff"] = cutoff
        model.write_text(json.dumps(manifest))

        def wakes(speech: Sound, condition: str, seed: int) -> tuple[int, int]:
            rooms.write(scene, speech, condition, seed)
            return listeners.natter(options.natter, model, scene), listeners.peer(model, scene)

        for condition in CONDITIONS:
            heard = np.array([wakes(s, condition, seed) for seed, s in enumerate(said)]) > 0
            cells = [f"{n} of {len(said)} ({n / len(said):.2%})" for n in heard.sum(0)]
            differing = (heard[:, 0] != heard[:, 1]).sum()
            rows.append([f"Heard, {condition}", *cells, str(differing)])
            missed |= condition == ROOM and heard[:, 0].mean() < LEAST_HEARD
        for condition in () if options.heard_only else (ROOM, FANS):
            false, hours = np.zeros(2, int), 0.0
            for seed, speech in enumerate(minutes(rooms, share(others))):
                false += wakes(speech, condition, seed)
                hours += len(speech) / RATE / 3600
            cells = [f"{n} in {hours:.1f} h" for n in false]
            rows.append([f"False wakes, {condition}", *cells, ""])
            missed |= hours < LEAST_HOURS or false[0] > MOST_FALSE_AN_HOUR * hours
    table.show([f"{options.model.name} at {cutoff}", "natter", "Peer", "Differ"], rows)
    if missed:
        sys.exit(
            f"MISSED: it must hear {LEAST_HEARD:.0%} in the simulated room, with at most"
            f" {MOST_FALSE_AN_HOUR} false wake an hour over {LEAST_HOURS} hours or more."
        )


if __name__ == "__main__":
    main()
