"""`python -m pcalab` is the `pcalab` command."""

from pcalab.course.cli import main

raise SystemExit(main())
