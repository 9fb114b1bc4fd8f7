"""DMRST's notation: `(1:Nucleus=span:2,3:Satellite=Elaboration:4)` for each split."""

import re

from liame.discourse.tree import Node, Tree, TreeError, binary_splits

_SIDE = r"(\d{1,9}):(Nucleus|Satellite)=([\w-]+):(\d{1,9})"
_SPLIT = re.compile(rf"\({_SIDE},{_SIDE}\)")
_TREE_LINE = re.compile(r"\(\d+:|NONE$")


def to_brackets(tree: Tree) -> str:
    def side(node: Node) -> str:
        role = "Nucleus" if node.is_nucleus else "Satellite"
        return f"{node.start + 1}:{role}={node.label}:{node.end}"

    return " ".join(f"({','.join(map(side, split.children))})" for split in tree.splits)


def from_brackets(notation: str) -> Tree:
    splits = []
    for written in [] if notation.strip() == "NONE" else re.findall(r"\([^()]*\)?|\S+", notation):
        found = _SPLIT.fullmatch("".join(written.split()))
        if not found:
            raise TreeError(f"Node '{written[:60]}' is not in the bracket notation.")
        sides = found.groups()[:4], found.groups()[4:]
        nodes = [Node(int(a) - 1, int(b), role == "Nucleus", name) for a, role, name, b in sides]
        splits += binary_splits(nodes, written)
    return Tree.of(splits)


def read_brackets_file(content: str) -> list[tuple[list[str], Tree]]:
    """Each tree is a line, after its EDUs, one a line. Without them, EDUs are their numbers."""
    trees: list[tuple[list[str], Tree]] = []
    edus: list[str] = []
    for line in filter(None, map(str.strip, content.splitlines())):
        if not _TREE_LINE.match(line):
            edus.append(line)
            continue
        tree = from_brackets(line)
        if edus and len(edus) != tree.size:
            raise TreeError(f"Tree {len(trees) + 1} is over {tree.size} EDUs, not {len(edus)}.")
        trees.append((edus or [f"e{number + 1}" for number in range(tree.size)], tree))
        edus = []
    if edus or not trees:
        raise TreeError("It does not end with a tree in the bracket notation.")
    return trees
