from platform_env.cli import main

main()
