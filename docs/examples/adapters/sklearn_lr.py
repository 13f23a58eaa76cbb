import sys

import pandas as pd
from sklearn.linear_model import LogisticRegression

paths = sys.argv[1:]
train, test = (pd.read_csv(x, na_values="?", keep_default_na=False) for x in paths)
y = train.pop("class")
X = pd.get_dummies(train, drop_first=True)
X_test = pd.get_dummies(test).reindex(columns=X.columns, fill_value=0)
model = LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(X, y)
P = model.predict_proba(X_test)
pd.DataFrame(P, columns=model.classes_).to_csv(sys.stdout, index=False)
