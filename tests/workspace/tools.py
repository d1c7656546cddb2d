from bpviz.workspace.saving import Saver, pack


def table(rows):
    """A CSV file whose first rows are the same at any length. Its first column gets a note."""
    lines = (f"{n + 1},{n * 7 % 10}.5,{n * n % 11},{'xy'[n % 2]}\n" for n in range(rows))
    return f"No,a,b,kind\n{''.join(lines)}".encode()


def saved(workspace, saver=None):
    saver = saver or Saver()
    return saver.index(workspace), {name: pack(part) for name, part in saver.parts.items()}


def reloaded(workspace, saver=None):
    """As a new server would have it, and that server's saver."""
    new = Saver()
    return new.restore(*saved(workspace, saver)), new
