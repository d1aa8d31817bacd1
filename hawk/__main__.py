"""`python -m hawk`."""

from hawk.cli.main import main

main()
