"""`python -m mmtg`."""

import sys

from mmtg.cli import main

sys.exit(main())
