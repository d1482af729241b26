"""`mmtg train` as a script for launchers: `accelerate launch training/run.py [RECIPE] [KEY=VALUE ...]`."""

import runpy
import sys

if __name__ == "__main__":
    sys.argv[1:1] = ["train"]
    runpy.run_module("mmtg", run_name="__main__")
