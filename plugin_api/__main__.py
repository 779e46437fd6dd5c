from plugin_api.cli import main

main()
