import sys

import pandas as pd
from statsmodels.formula.api import mnlogit

paths = sys.argv[1:]
train, test = (pd.read_csv(x, na_values="?", keep_default_na=False) for x in paths)
train["y"], classes = pd.factorize(train.pop("class"), sort=True)
model = mnlogit("y ~ " + " + ".join(test.columns), train).fit(disp=False)
model.predict(test).to_csv(sys.stdout, index=False, header=list(classes))
