from ruleengine.cli.main import main

main()
