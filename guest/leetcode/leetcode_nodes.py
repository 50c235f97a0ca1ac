# The lists and trees of LeetCode's problems, and what their tests build and compare them with.
# DeepCoder's harness defines these names before every solution.


class ListNode:
    def __init__(self, val: object = 0, next: "ListNode | None" = None) -> None:
        self.val = val
        self.next = next


class TreeNode:
    def __init__(
        self, val: object = 0, left: "TreeNode | None" = None, right: "TreeNode | None" = None
    ) -> None:
        self.val = val
        self.left = left
        self.right = right


def list_node(values: "list[object]") -> "ListNode | None":
    head = None
    for value in values[::-1]:
        head = ListNode(value, head)
    return head


def tree_node(values: "list[object]") -> "TreeNode | None":
    """From the values level by level, with None for a child that is missing."""
    nodes = [TreeNode(value) for value in values[:1]]
    children = iter(values[1:])
    for node in nodes:
        for side in ("left", "right"):
            value = next(children, None)
            if value is not None:
                nodes.append(TreeNode(value))
                setattr(node, side, nodes[-1])
    return nodes[0] if nodes else None


def is_same_list(one: "ListNode | None", other: "ListNode | None") -> bool:
    while one is not None and other is not None and one.val == other.val:
        one, other = one.next, other.next
    return one is None and other is None


def is_same_tree(one: "TreeNode | None", other: "TreeNode | None") -> bool:
    if one is None or other is None:
        return one is other
    return (
        one.val == other.val
        and is_same_tree(one.left, other.left)
        and is_same_tree(one.right, other.right)
    )
