import sys

import pandas as pd
from sklearn.linear_model import LogisticRegression

train, test = (pd.read_csv(path, na_values="?") for path in sys.argv[1:])
y = train.pop("class")
X = pd.get_dummies(train, drop_first=True)
X_test = pd.get_dummies(test).reindex(columns=X.columns, fill_value=0)
model = LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(X, y)
P = model.predict_proba(X_test)
pd.DataFrame(P, columns=model.classes_).to_csv(sys.stdout, index=False)
