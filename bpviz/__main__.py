from bpviz.cli import main

main()
