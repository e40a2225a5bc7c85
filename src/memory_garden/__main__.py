import sys

if __name__ == "__main__":
    if not sys.flags.safe_path:
        del sys.path[0]  # The working folder, which under a host is a project that may have its own `json.py`.

    from memory_garden.cli import main

    main()
