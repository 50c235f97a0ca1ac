package proctor.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;

/** A suite that is run only to list the classes that suites load, for an archive of them. */
public final class Rehearsal {
  private Rehearsal() {}

  public static void main(String[] arguments) throws Exception {
    Class.forName("sun.reflect.ReflectionFactory");
    Launcher launcher = Platform.launcher();
    List<String> engines = List.of("junit-jupiter", "junit-vintage");
    launcher.execute(
        launcher.discover(Platform.selecting(List.of(Five.class, Four.class), engines).build()),
        new TestExecutionListener() {});
  }

  static final class Five {
    private List<Integer> numbers;

    @BeforeEach
    void prepare() {
      numbers = List.of(1, 2);
    }

    @Test
    @DisplayName("values")
    void values() {
      assertThat(numbers).isEqualTo(numbers).containsExactly(1, 2).containsExactlyInAnyOrder(2, 1);
      assertThat(Set.of("a")).hasSize(1).contains("a");
      assertThat(Map.of("a", 1)).containsEntry("a", 1);
      assertThat(new int[] {1}).containsExactly(1);
      assertThat(new String[] {"a"}).containsExactly("a");
      assertThat(Optional.of(1)).isPresent();
      assertThat(new Object()).isNotNull();
      assertThat("a").isEqualTo("a");
      assertThat(1).isEqualTo(1);
      assertThat(1L).isEqualTo(1L);
      assertThat(0.5).isEqualTo(0.5);
      assertThat(true).isTrue();
      assertThat(numbers).isEmpty();
    }

    @Test
    void exceptions() {
      assertThatExceptionOfType(RuntimeException.class)
          .isThrownBy(numbers::clear)
          .withMessage(null);
      assertThatThrownBy(numbers::clear).isInstanceOf(RuntimeException.class);
      Assertions.assertThrows(RuntimeException.class, numbers::clear);
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "1, 2"})
    void rows(int one, int other) {
      Assertions.assertEquals(one, other);
    }
  }

  /** JUnit 4 takes only public classes. */
  public static final class Four {
    public Four() {}

    @org.junit.Test
    public void fails() {
      org.junit.Assert.assertEquals("a", "b");
    }
  }
}
