import sys

import pandas as pd
from sklearn.naive_bayes import CategoricalNB
from sklearn.preprocessing import OrdinalEncoder

train, test = (pd.read_csv(x, dtype=str, na_filter=False) for x in sys.argv[1:])
y = train.pop("class")
coder = OrdinalEncoder().fit(train)
model = CategoricalNB().fit(coder.transform(train), y)
P = model.predict_proba(coder.transform(test))
pd.DataFrame(P, columns=model.classes_).to_csv(sys.stdout, index=False)
