#include "app/page.h"

#include "app/application.h"
#include "app/card-row.h"
#include "app/model/view.h"

#include <glib/gi18n-lib.h>

/* Laying out text takes time, so notes come a few at once, and more as the reader nears the end. */
#define BYTES_AT_ONCE 4000
#define BYTES_A_LINE 20 /* what its widgets count for */

struct _SlwPage
{
  AdwBin parent_instance;

  GPtrArray *notes;
  guint next_note;
  char *note;
  const char *rest; /* of the note, while it is shown in part */

  GtkAdjustment *position;
  GtkBox *cards;
  GtkBox *text;
  GtkWidget *placeholder;
};

G_DEFINE_FINAL_TYPE (SlwPage, slw_page, ADW_TYPE_BIN)

static void
empty (GtkBox *box)
{
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child (GTK_WIDGET (box))) != NULL)
    gtk_box_remove (box, child);
}

static GtkWidget *
new_text (const char *text)
{
  /* With no width, finding the least one would lay out a line for every letter. */
  return g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                       PANGO_WRAP_WORD_CHAR, "width-chars", 16, NULL);
}

/* An item's bullet stands apart, so that its text wraps under itself. */
static GtkWidget *
new_line (const char *line)
{
  int indent = (int) strspn (line, " ");
  GtkWidget *item;

  if (!g_str_has_prefix (line + indent, "• "))
    return new_text (line);

  item = g_object_new (GTK_TYPE_BOX, "spacing", 8, "margin-start", MIN (indent, 8) * 8, NULL);
  gtk_box_append (GTK_BOX (item), g_object_new (GTK_TYPE_LABEL, "label", "•", "yalign", 0.0, NULL));
  gtk_box_append (GTK_BOX (item), new_text (line + indent + strlen ("• ")));
  return item;
}

static void
add_text (SlwPage *self, GtkWidget *text, const char *style)
{
  gtk_widget_add_css_class (text, style);
  gtk_box_append (self->text, text);
}

static void
begin_note (SlwPage *self, const SlwSummaryNote *note)
{
  g_autofree char *heading =
      note->version != NULL ? slw_version_describe (note->version) : g_strdup (_("What’s New"));

  add_text (self, new_text (heading), "note-heading");
  g_free (self->note);
  self->rest = self->note = slw_note_describe (note);
}

/* Shows the next line of the note, and returns how many bytes it was. */
static gsize
continue_note (SlwPage *self)
{
  const char *start = self->rest;
  const char *end = start + strcspn (start, "\n");
  g_autofree char *line = NULL;

  if (end - start > BYTES_AT_ONCE)
    end = g_utf8_find_prev_char (start, start + BYTES_AT_ONCE);
  self->rest = *end == '\0' ? NULL : end + (*end == '\n');

  line = g_strndup (start, end - start);
  add_text (self, new_line (line), "note");
  return end - start;
}

static void
add_notes (SlwPage *self)
{
  for (gsize added = 0; added < BYTES_AT_ONCE; added += continue_note (self) + BYTES_A_LINE)
    {
      if (self->rest != NULL)
        continue;
      if (self->notes == NULL || self->next_note == self->notes->len)
        return;
      begin_note (self, self->notes->pdata[self->next_note++]);
    }
}

static void
on_scrolled (SlwPage *self)
{
  double page = gtk_adjustment_get_page_size (self->position);

  if (gtk_adjustment_get_value (self->position) + 2 * page
      >= gtk_adjustment_get_upper (self->position))
    add_notes (self);
}

static void
update_visibility (SlwPage *self, GParamSpec *pspec, SlwLauncher *launcher)
{
  const SlwSituation *situation = slw_launcher_get_situation (launcher);
  gboolean has_cards = gtk_widget_get_first_child (GTK_WIDGET (self->cards)) != NULL;
  gboolean has_notes = gtk_widget_get_first_child (GTK_WIDGET (self->text)) != NULL;
  gboolean known = situation->installed || situation->state != SLW_STATE_CHECKING;

  gtk_widget_set_visible (GTK_WIDGET (self->cards), has_cards);
  gtk_widget_set_visible (GTK_WIDGET (self->text), has_notes);
  gtk_widget_set_visible (self->placeholder, known && !has_cards && !has_notes);
}

static void
on_cards_changed (SlwPage *self, GParamSpec *pspec, SlwLauncher *launcher)
{
  GArray *cards;

  g_object_get (launcher, "cards", &cards, NULL);
  empty (self->cards);
  for (guint i = 0; i < cards->len; i++)
    gtk_box_append (self->cards, slw_card_row_new (&g_array_index (cards, SlwCard, i)));
  if (cards->len > 0)
    gtk_adjustment_set_value (self->position, 0);
}

static void
forget_notes (SlwPage *self)
{
  g_clear_pointer (&self->notes, g_ptr_array_unref);
  g_clear_pointer (&self->note, g_free);
  self->rest = NULL;
  self->next_note = 0;
}

static void
on_notes_changed (SlwPage *self, GParamSpec *pspec, SlwLauncher *launcher)
{
  GPtrArray *notes;

  g_object_get (launcher, "notes", &notes, NULL);
  forget_notes (self);
  self->notes = notes != NULL ? g_ptr_array_ref (notes) : NULL;
  empty (self->text);
  add_notes (self);
}

void
slw_page_follow (SlwPage *self, SlwLauncher *launcher)
{
  g_signal_connect_object (launcher, "notify::cards", G_CALLBACK (on_cards_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (launcher, "notify::notes", G_CALLBACK (on_notes_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (launcher, "notify", G_CALLBACK (update_visibility), self,
                           G_CONNECT_SWAPPED);
}

static void
slw_page_finalize (GObject *object)
{
  forget_notes (SLW_PAGE (object));

  G_OBJECT_CLASS (slw_page_parent_class)->finalize (object);
}

static void
slw_page_class_init (SlwPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = slw_page_finalize;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_set_template_from_resource (widget_class, SLW_RESOURCE_PATH "/page.ui");
  gtk_widget_class_bind_template_child (widget_class, SlwPage, position);
  gtk_widget_class_bind_template_child (widget_class, SlwPage, cards);
  gtk_widget_class_bind_template_child (widget_class, SlwPage, text);
  gtk_widget_class_bind_template_child (widget_class, SlwPage, placeholder);
  gtk_widget_class_bind_template_callback (widget_class, on_scrolled);
}

static void
slw_page_init (SlwPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
