"""OpenTuner's default search over the same options: SOURCE GOAL TRIALS BASELINE EXPECTED.

Reads `space.txt`, a line for each option: its arguments, or a prefix and two bounds. Writes `best.txt`.
"""
import math
import random
import subprocess
import sys
import time

import opentuner

source, goal, trials, baseline, expected = sys.argv[1:]
with open("space.txt") as file:
    options = [line.split() for line in file]


def flags(config):
    words = [baseline]
    for number, option in enumerate(options):
        value = config[str(number)]
        if option[-1].startswith("-"):
            words += [value] if value else []
        elif config[f"given {number}"]:
            words.append(f"{option[0]}{value}")
    return words


def score(words):
    build = ["gcc", *words, source, "-o", "out"] + (["-c"] if goal == "size" else [])
    subprocess.run(build, check=True, capture_output=True, timeout=10)
    if goal == "size":
        text, data = subprocess.check_output(["size", "out"], stderr=subprocess.DEVNULL).split()[6:8]
        with open("out", "rb") as file:
            return math.inf if b".gnu.lto_" in file.read() else int(text) + int(data)
    start = time.perf_counter()
    printed = subprocess.run(["./out"], check=True, capture_output=True, timeout=1).stdout
    return time.perf_counter() - start if printed == expected.encode() else math.inf


class Peer(opentuner.MeasurementInterface):
    def manipulator(self):
        space = opentuner.ConfigurationManipulator()
        for number, option in enumerate(options):
            if option[-1].startswith("-"):
                space.add_parameter(opentuner.EnumParameter(str(number), ["", *option]))
            else:
                space.add_parameter(opentuner.LogIntegerParameter(str(number), *map(int, option[1:])))
                space.add_parameter(opentuner.EnumParameter(f"given {number}", [False, True]))
        return space

    def seed_configurations(self):
        config = self.manipulator().random()
        for number, option in enumerate(options):
            config.update({str(number): ""} if option[-1].startswith("-") else {f"given {number}": False})
        return [config]

    def run(self, desired_result, input, limit):
        try:
            return opentuner.Result(time=score(flags(desired_result.configuration.data)))
        except subprocess.SubprocessError:
            return opentuner.Result(state="ERROR", time=math.inf)

    def save_final_config(self, configuration):
        with open("best.txt", "w") as file:
            file.write(" ".join(flags(configuration.data)))


random.seed(1)
Peer.main(opentuner.default_argparser().parse_args(["--test-limit", trials, "--no-dups", "--database", "sqlite://"]))
