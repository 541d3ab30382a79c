from adequa.cli.main import main

raise SystemExit(main())
