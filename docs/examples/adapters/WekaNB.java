import java.nio.file.*;
import java.util.*;
import java.util.stream.*;
import weka.classifiers.bayes.NaiveBayes;
import weka.core.*;

public class WekaNB {
  @SuppressWarnings("unchecked")  // Weka 3.6 has no generics
  public static void main(String[] paths) throws Exception {
    List<String[]> train = read(paths[0]), test = read(paths[1]);
    FastVector columns = new FastVector();
    for (int i = 0; i < train.get(0).length; i++) {
      Set<String> seen = new TreeSet<>();
      for (String[] row : train) if (!row[i].equals("?")) seen.add(row[i]);
      FastVector values = new FastVector();
      seen.forEach(values::addElement);
      columns.addElement(new Attribute("x" + i, values));
    }
    Instances data = new Instances("train", columns, 0);
    data.setClassIndex(columns.size() - 1);
    for (String[] row : train) data.add(instance(data, row));
    NaiveBayes model = new NaiveBayes();
    model.buildClassifier(data);
    System.out.println(String.join(",", Collections.list(data.classAttribute().enumerateValues())));
    for (String[] row : test)
      System.out.println(Arrays.stream(model.distributionForInstance(instance(data, row)))
          .mapToObj(Double::toString).collect(Collectors.joining(",")));
  }

  static List<String[]> read(String path) throws Exception {
    return Files.lines(Path.of(path)).skip(1).map(line -> line.split(",")).toList();
  }

  static Instance instance(Instances data, String[] row) {
    Instance x = new Instance(data.numAttributes());  // every value starts as missing
    x.setDataset(data);
    for (int i = 0; i < row.length; i++)
      if (data.attribute(i).indexOfValue(row[i]) >= 0) x.setValue(i, row[i]);
    return x;
  }
}
