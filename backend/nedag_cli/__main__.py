import sys

from nedag_cli.main import main

if __name__ == "__main__":
    sys.exit(main())
