"""Cross-validation on a Dask cluster. Install manb_ref and dask[distributed] first."""

from dask.distributed import Client

from manb_ref import evaluate, read_table

if __name__ == "__main__":
    table = read_table("docs/examples/train.csv")
    # Two workers on this machine. For a real cluster, use Client(its_address).
    with Client(n_workers=2, host="127.0.0.1", dashboard_address=None) as client:
        pool = client.get_executor()
        report = evaluate(table, levels=[0, 1, 2], folds=10, repeats=3, executor=pool)
    print(report["models"]["manb"]["auc"])
