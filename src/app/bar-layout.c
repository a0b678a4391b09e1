#include "app/bar-layout.h"

#define SPACING 10
#define STATUS_GAP 14 /* more between the status and the buttons */
#define MIN_STATUS_WIDTH 280
/* Narrower than this, it stacks whatever the buttons, so that it does not flip between states. */
#define MIN_LINE_WIDTH 600
#define MAX_CHILDREN 4

struct _SlwBarLayout
{
  GtkLayoutManager parent_instance;
};

G_DEFINE_FINAL_TYPE (SlwBarLayout, slw_bar_layout, GTK_TYPE_LAYOUT_MANAGER)

typedef struct
{
  int n;
  GtkWidget *children[MAX_CHILDREN];
  GdkRectangle places[MAX_CHILDREN];
  int height;
} Arrangement;

static int
natural_size (GtkWidget *child, GtkOrientation orientation, int for_size)
{
  int natural;

  gtk_widget_measure (child, orientation, for_size, NULL, &natural, NULL, NULL);
  return natural;
}

/* Adds a line of the children from @first to before @end, whose widths are set. */
static void
add_line (Arrangement *arrangement, int first, int end)
{
  int y = arrangement->height + (first > 0 ? SPACING : 0);
  int height = 0;
  int x = 0;

  for (int i = first; i < end; i++)
    height = MAX (height, natural_size (arrangement->children[i], GTK_ORIENTATION_VERTICAL,
                                        arrangement->places[i].width));
  for (int i = first; i < end; i++)
    {
      arrangement->places[i] = (GdkRectangle){ x, y, arrangement->places[i].width, height };
      x += arrangement->places[i].width + SPACING + (i == 0 ? STATUS_GAP : 0);
    }
  arrangement->height = y + height;
}

static void
stack (Arrangement *arrangement, int width)
{
  GdkRectangle *places = arrangement->places;

  for (int i = 0; i < arrangement->n; i++)
    {
      int spare = i > 0 && i + 2 < arrangement->n
                      ? width - places[i].width - SPACING - places[i + 1].width
                      : -1;

      if (spare < 0)
        {
          places[i].width = width;
          add_line (arrangement, i, i + 1);
          continue;
        }
      places[i].width += spare / 2;
      places[i + 1].width = width - SPACING - places[i].width;
      add_line (arrangement, i, i + 2);
      i++;
    }
}

static Arrangement
arrange (GtkWidget *widget, int width)
{
  Arrangement arrangement = { 0 };
  int status_width = width - STATUS_GAP;

  for (GtkWidget *child = gtk_widget_get_first_child (widget);
       child != NULL && arrangement.n < MAX_CHILDREN; child = gtk_widget_get_next_sibling (child))
    if (gtk_widget_should_layout (child))
      arrangement.children[arrangement.n++] = child;

  for (int i = 1; i < arrangement.n; i++)
    {
      arrangement.places[i].width =
          natural_size (arrangement.children[i], GTK_ORIENTATION_HORIZONTAL, -1);
      status_width -= arrangement.places[i].width + SPACING;
    }

  arrangement.places[0].width = status_width;
  if (width >= MIN_LINE_WIDTH && status_width >= MIN_STATUS_WIDTH)
    add_line (&arrangement, 0, arrangement.n);
  else
    stack (&arrangement, width);
  return arrangement;
}

static GtkSizeRequestMode
slw_bar_layout_get_request_mode (GtkLayoutManager *layout, GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
slw_bar_layout_measure (GtkLayoutManager *layout, GtkWidget *widget, GtkOrientation orientation,
                        int for_size, int *minimum, int *natural, int *minimum_baseline,
                        int *natural_baseline)
{
  if (orientation == GTK_ORIENTATION_VERTICAL)
    {
      *minimum = *natural = arrange (widget, for_size >= 0 ? for_size : G_MAXINT16).height;
      return;
    }

  *minimum = 0;
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    {
      int least;

      gtk_widget_measure (child, orientation, -1, &least, NULL, NULL, NULL);
      *minimum = MAX (*minimum, least);
    }
  *natural = MAX (*minimum, MIN_LINE_WIDTH);
}

static void
slw_bar_layout_allocate (GtkLayoutManager *layout, GtkWidget *widget, int width, int height,
                         int baseline)
{
  Arrangement arrangement = arrange (widget, width);

  for (int i = 0; i < arrangement.n; i++)
    {
      GdkRectangle *place = &arrangement.places[i];

      place->y += (height - arrangement.height) / 2;

      if (gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL)
        place->x = width - place->x - place->width;
      gtk_widget_size_allocate (arrangement.children[i], place, -1);
    }
}

static void
slw_bar_layout_class_init (SlwBarLayoutClass *klass)
{
  GtkLayoutManagerClass *layout_class = GTK_LAYOUT_MANAGER_CLASS (klass);

  layout_class->get_request_mode = slw_bar_layout_get_request_mode;
  layout_class->measure = slw_bar_layout_measure;
  layout_class->allocate = slw_bar_layout_allocate;
}

static void
slw_bar_layout_init (SlwBarLayout *self)
{
}
