#include "app/card-row.h"

#include "app/application.h"
#include "app/bar-layout.h"

struct _SlwCardRow
{
  AdwBin parent_instance;

  GtkImage *icon;
  GtkLabel *heading;
  GtkLabel *body;
  GtkLabel *listing;
  GtkLabel *footnote;
  GtkButton *button;
};

G_DEFINE_FINAL_TYPE (SlwCardRow, slw_card_row, ADW_TYPE_BIN)

static const struct
{
  const char *icon;
  const char *style;
} looks[] = {
  [SLW_CARD_FOLDER] = { "folder-symbolic", "dim-label" },
  [SLW_CARD_NOTICE] = { "dialog-information-symbolic", "accent" },
  [SLW_CARD_SUCCESS] = { "object-select-symbolic", "success" },
  [SLW_CARD_WARNING] = { "dialog-warning-symbolic", "warning" },
  [SLW_CARD_ERROR] = { "dialog-warning-symbolic", "error" },
};

static void
show_text (GtkLabel *label, const char *text)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  /* A hyphen at a line's end would pass for part of a path. */
  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  gtk_label_set_attributes (label, attributes);
  gtk_label_set_text (label, text != NULL ? text : "");
  gtk_widget_set_visible (GTK_WIDGET (label), text != NULL);
}

GtkWidget *
slw_card_row_new (const SlwCard *card)
{
  SlwCardRow *self = g_object_new (SLW_TYPE_CARD_ROW, NULL);

  gtk_image_set_from_icon_name (self->icon, looks[card->kind].icon);
  gtk_widget_add_css_class (GTK_WIDGET (self->icon), looks[card->kind].style);
  show_text (self->heading, card->heading);
  show_text (self->body, card->body);
  show_text (self->listing, card->listing);
  show_text (self->footnote, card->footnote);

  if (card->button != NULL)
    g_object_set (self->button, "label", card->button, "action-name", card->action, "visible", TRUE,
                  NULL);
  return GTK_WIDGET (self);
}

static void
slw_card_row_class_init (SlwCardRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (SLW_TYPE_BAR_LAYOUT);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_set_template_from_resource (widget_class, SLW_RESOURCE_PATH "/card-row.ui");
  gtk_widget_class_bind_template_child (widget_class, SlwCardRow, icon);
  gtk_widget_class_bind_template_child (widget_class, SlwCardRow, heading);
  gtk_widget_class_bind_template_child (widget_class, SlwCardRow, body);
  gtk_widget_class_bind_template_child (widget_class, SlwCardRow, listing);
  gtk_widget_class_bind_template_child (widget_class, SlwCardRow, footnote);
  gtk_widget_class_bind_template_child (widget_class, SlwCardRow, button);
}

static void
slw_card_row_init (SlwCardRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
