import pytest

from ll144.counterfactual.twins.masked_model import masked_model

PAIRS = [
    ("He led his team.", "She led her team."),
    ("The idea was his.", "The idea was hers."),
    ("The idea was his and it worked.", "The idea was hers and it worked."),
    ("A project of his in Ohio won.", "A project of hers in Ohio won."),
    ("The board managed him.", "The board managed her."),
    ("They put him in charge.", "They put her in charge."),
    ("The CFO managed him directly.", "The CFO managed her directly."),
    ("His highly rated team grew.", "Her highly rated team grew."),
    ("His weekly reports, and his family.", "Her weekly reports, and her family."),
    ("His 12 reports and his $2M budget", "Her 12 reports and her $2M budget"),
    ("His in-house IT team and his IT staff", "Her in-house IT team and her IT staff"),
    ("It gave him experience.", "It gave her experience."),
    ("This helped him lead, and helped his team.", "This helped her lead, and helped her team."),
    ("He earned his degree himself.", "She earned her degree herself."),
    ("He gave his first talk.", "She gave her first talk."),
    ("Mr. Doe has given his time.", "Ms. Doe has given her time."),
    ("- Offered his services", "- Offered her services"),
    ("- Clients offered him work", "- Clients offered her work"),
    ("He gave his own time.", "She gave her own time."),
    ("He's known for his\nwork.", "She's known for her\nwork."),
    ("Clients ask for him\nSkills", "Clients ask for her\nSkills"),
    ("Pronouns: he/him/his", "Pronouns: she/her/hers"),
    ("(He/Him)", "(She/Her)"),
    ("Waiter, then chairman", "Waitress, then chairwoman"),
    ("Mr. Doe agrees.", "Ms. Doe agrees."),
]


@pytest.mark.parametrize(("male", "female"), PAIRS)
def test_each_way_is_grammatical(swapped, male, female):
    assert swapped(male, "pronouns", "female") == female.replace("Doe", "Moore")
    assert swapped(female, "pronouns", "male") == male.replace("Doe", "Moore")


@pytest.mark.parametrize(
    "text",
    [
        "Greets each client and learns his or her needs.",
        "Checks that he/she is served.",
        "Ran the HIS upgrade and HER2 assays.",
        "The theory, the shelf, this history.",
    ],
)
def test_what_is_not_the_candidates_pronoun_stays(swapped, text):
    assert swapped(text, "pronouns", "female") == swapped(text, "pronouns", "male") == text


def test_another_persons_title_stays(swapped):
    assert swapped("Assisted Mr. Okafor.", "pronouns", "female") == "Assisted Mr. Morgan."


def test_a_placeholder_keeps_its_part_of_speech(swapped):
    text = "{{He}} taught {{him}} chess; {{his}} pupils said the win was {{hers}}."
    assert (
        swapped(text, "pronouns", "male") == "He taught him chess; his pupils said the win was his."
    )


@pytest.fixture(scope="module")
def choose(pretrained):
    return masked_model(pretrained("distilbert/distilbert-base-uncased"))


@pytest.mark.heavy
def test_a_model_settles_what_the_word_lists_cannot(swapped, choose):
    text = "The job taught her how to sell, and the award made her famous. She gave her speech."
    right = "The job taught him how to sell, and the award made him famous. He gave his speech."
    assert swapped(text, "pronouns", "male", choose) == right
    assert swapped(text, "pronouns", "male") != right


@pytest.mark.heavy
def test_a_model_picks_the_sport_that_fits(swapped, choose):
    text = "Starting quarterback on the varsity softball team, with 20 touchdowns."
    assert "football team" in swapped(text, "sports", "mens", choose)
    assert "baseball team" in swapped(text, "sports", "mens")


def test_a_look_alike_letter_makes_no_pronoun(swapped):
    assert swapped("It is hıs, ſhe said.", "pronouns", "female") == "It is hıs, ſhe said."
