"""`Garden`, the one public object. Each module here has its methods on one subject: they check and hand on."""

from memory_garden.garden.asking import AskingMethods
from memory_garden.garden.discovery import DiscoveryMethods
from memory_garden.garden.feedback import FeedbackMethods
from memory_garden.garden.models import ModelMethods
from memory_garden.garden.notes import NoteMethods
from memory_garden.garden.reports import ReportMethods
from memory_garden.garden.upkeep import UpkeepMethods


class Garden(ReportMethods, NoteMethods, DiscoveryMethods, FeedbackMethods, AskingMethods, UpkeepMethods, ModelMethods):
    """One vault's garden, kept in `home`. Keyword arguments override settings: `Garden(engine="rules")`.

    Making one reads the settings and nothing else. It may be shared between threads.
    """
